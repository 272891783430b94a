// A sun, a sky, light off the floor, and a fill from the camera so that no side is ever lost in the dark.
uniform float roughness;
uniform sampler2D image;
uniform vec3 floorLight;
in vec3 point;
in vec3 facing;
in vec2 imageSpot;
in vec3 paint;
layout(location = 0) out vec4 pixel;

// The GGX highlight, with Kelemen's term for masking. The sun's own size widens it.
float highlight(vec3 normal, vec3 toEye) {
    vec3 between = normalize(toSun + toEye);
    float width = min(roughness * roughness + 0.5 * softness, 1.0);
    float along = max(dot(normal, between), 0.0);
    float spread = width / (along * along * (width * width - 1.0) + 1.0);
    float head = max(dot(toSun, between), 0.3);
    return spread * spread * (0.04 + 0.96 * pow(1.0 - min(head, 0.999), 5.0)) / (4.0 * head * head);
}

void main() {
    vec3 albedo = max(paint, 0.0) * toLinear(texture(image, imageSpot).rgb);
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    vec3 toEye = normalize(-point);
    float head = max(dot(normal, toEye), 0.0);
    float open = openSky(point, normal);
    vec3 sun = sunLight * max(dot(normal, toSun), 0.0) * sunlight(point, normal);
    vec3 ambient = mix(floorLight, skyLight, 0.5 + 0.5 * normal.y) + 0.12 * head;
    float blur = 0.03 + roughness * roughness * 2.0;
    vec3 mirrored = mix(floorLight, 2.0 * skyLight, smoothstep(-blur, blur, reflect(-toEye, normal).y));
    float sheen = (0.025 + 0.35 * pow(1.0 - min(head, 0.999), 5.0)) * (1.0 - roughness) * (1.0 - roughness);
    vec3 light = albedo * (sun * mix(open, 1.0, 0.45) + ambient * open) * (1.0 - sheen);
    light += mirrored * sheen * open + sun * highlight(normal, toEye) * (1.0 - roughness * roughness);
    // What is too bright rolls off, and keeps its detail.
    vec3 over = max(light - 0.75, 0.0);
    pixel = vec4(toSrgb(min(light, 0.75) + over / (1.0 + 4.0 * over)), 1.0);
}
