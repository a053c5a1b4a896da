#version 330 core
uniform vec4 box;  // left, top, right and bottom, in NDC
out vec2 place;

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(box.xy, box.zw, place), 0.0, 1.0);
}
