#version 330 core
in vec4 shade;
out vec4 pixel;

// Only a solid that a plane has cut open shows its inside.
void main() {
    pixel = gl_FrontFacing ? shade : vec4(shade.rgb * 0.55, shade.a);
}
