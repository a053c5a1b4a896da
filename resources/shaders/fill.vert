#version 330 core
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 colour;
out vec4 shade;

void main() {
    gl_Position = position;
    shade = colour;
}
