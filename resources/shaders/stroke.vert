#version 330 core
// Core OpenGL has no wide lines, so each segment comes four times and becomes a quad.
layout(location = 0) in vec4 start;
layout(location = 1) in vec4 end;
layout(location = 2) in vec4 start_colour;
layout(location = 3) in vec4 end_colour;
layout(location = 4) in vec2 style;  // width in logical pixels; 1 for round ends

uniform vec3 target;  // width and height in pixels, and the pixel ratio

out vec4 shade;
out vec2 place;        // pixels along and across the segment
flat out vec2 extent;  // its length and half width

void main() {
    // Keep the part in front of the near plane.
    float start_depth = start.z + start.w, end_depth = end.z + end.w;
    float crossing = start_depth / (start_depth - end_depth);
    vec4 a = start_depth < 0.0 ? mix(start, end, crossing) : start;
    vec4 b = end_depth < 0.0 ? mix(start, end, crossing) : end;

    vec2 half_size = target.xy / 2.0;
    vec2 from = a.xy / a.w * half_size, to = b.xy / b.w * half_size;
    float span = distance(from, to);
    vec2 along = span > 1e-4 ? (to - from) / span : vec2(1.0, 0.0);
    bool at_end = (gl_VertexID & 2) != 0;
    float radius = style.x * target.z / 2.0;
    float beyond = (at_end ? 1.0 : -1.0) * (radius + 0.5) * style.y;
    float across = ((gl_VertexID & 1) != 0 ? 1.0 : -1.0) * (radius + 0.5);

    vec2 corner = (at_end ? to : from) + along * beyond + vec2(-along.y, along.x) * across;
    gl_Position = vec4(corner / half_size, at_end ? b.z / b.w : a.z / a.w, 1.0);
    if (start_depth < 0.0 && end_depth < 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    shade = at_end ? end_colour : start_colour;
    place = vec2((at_end ? span : 0.0) + beyond, across);
    extent = vec2(span, radius);
}
