uniform mat4 projection;
in vec3 position;
// The rows of each instance's placement.
in vec4 rowX;
in vec4 rowY;
in vec4 rowZ;

void main() {
    gl_Position = projection * vec4(vec4(position, 1.0) * mat3x4(rowX, rowY, rowZ), 1.0);
}
