#version 330 core
uniform sampler2D sprite;
in vec2 place;
out vec4 pixel;

void main() {
    pixel = texture(sprite, place);
}
