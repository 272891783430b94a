uniform mat4 projection;
in vec3 position;
in vec3 normal;
in vec2 uv;
in vec3 color;
// For each instance: the rows of its placement, and its linear colour.
in vec4 rowX;
in vec4 rowY;
in vec4 rowZ;
in vec3 tint;
out vec3 point;
out vec3 facing;
out vec2 imageSpot;
out vec3 paint;

void main() {
    point = vec4(position, 1.0) * mat3x4(rowX, rowY, rowZ);
    // Cofactors carry a normal through any stretch. Dividing by the size keeps a tiny thing's from underflowing.
    float size = length(rowX.xyz) + length(rowY.xyz) + length(rowZ.xyz);
    vec3 x = rowX.xyz / size, y = rowY.xyz / size, z = rowZ.xyz / size;
    facing = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    // three-d stores images from the bottom row up.
    imageSpot = vec2(uv.x, 1.0 - uv.y);
    paint = color * tint;
    gl_Position = projection * vec4(point, 1.0);
}
