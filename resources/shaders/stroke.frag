#version 330 core
in vec4 shade;
in vec2 place;
flat in vec2 extent;
out vec4 pixel;

void main() {
    float from_segment = length(vec2(place.x - clamp(place.x, 0.0, extent.x), place.y));
    pixel = vec4(shade.rgb, shade.a * clamp(extent.y + 0.5 - from_segment, 0.0, 1.0));
}
