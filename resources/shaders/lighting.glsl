// For vertices, since a software renderer pays for every pixel. n is in the viewer's right, up and look.
vec4 lit(vec3 n, vec3 colour, vec4 tint) {
    const vec3 key = normalize(vec3(-0.4, 0.75, -0.55));
    const vec3 fill = normalize(vec3(0.7, -0.2, -0.6));
    const vec3 halfway = normalize(key + vec3(0.0, 0.0, -1.0));
    float light = 0.27 + 0.08 * n.y + 0.72 * max(dot(n, key), 0.0) + 0.3 * max(dot(n, fill), 0.0);
    float gleam = 0.1 * pow(max(dot(n, halfway), 0.0), 24.0);
    vec3 surface = pow(colour * tint.rgb, vec3(2.2));
    return vec4(pow(surface * light + gleam, vec3(1.0 / 2.2)), tint.a);
}
