#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;

uniform mat4 clip_from_model;
uniform mat3 light_from_normal;  // to the viewer's right, up and look; zero for a flat colour
uniform vec4 tint;
uniform vec4 planes[6];

out vec4 shade;
out float gl_ClipDistance[6];

// Lit at the vertices: a software renderer pays for every pixel.
void main() {
    vec4 point = vec4(position, 1.0);
    gl_Position = clip_from_model * point;
    for (int i = 0; i < 6; i++) gl_ClipDistance[i] = dot(planes[i], point);

    vec3 n = light_from_normal * normal;
    if (dot(n, n) == 0.0) {
        shade = tint;
        return;
    }
    n = normalize(n);
    const vec3 key = normalize(vec3(-0.4, 0.75, -0.55));
    const vec3 fill = normalize(vec3(0.7, -0.2, -0.6));
    const vec3 halfway = normalize(key + vec3(0.0, 0.0, -1.0));
    float light = 0.27 + 0.08 * n.y + 0.72 * max(dot(n, key), 0.0) + 0.3 * max(dot(n, fill), 0.0);
    float gleam = 0.1 * pow(max(dot(n, halfway), 0.0), 24.0);
    vec3 surface = pow(colour * tint.rgb, vec3(2.2));
    shade = vec4(pow(surface * light + gleam, vec3(1.0 / 2.2)), tint.a);
}
