/**
 * Runs in the viewer's page. It draws a view's quads on a new canvas at the head of the page, as docs/web.md tells
 * a game to, and gives the least alpha of its pixels.
 */
export async function drawWithWebGL({ map, camera, fields }) {
    const { client } = await import("/main.js");
    const view = Object.assign(client.view(map, { quads: true }), fields);
    const canvas = Object.assign(document.createElement("canvas"), { width: 600, height: 400 });
    const gl = canvas.getContext("webgl", { antialias: false, preserveDrawingBuffer: true });
    const program = gl.createProgram(), textures = new WeakMap();
    document.body.prepend(canvas);

    function addShader(type, source) {
        const shader = gl.createShader(type);
        gl.shaderSource(shader, `precision highp float; varying vec2 texel; varying vec4 tint; ${source}`);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }

    function upload({ page, x, y, w, h, pixels }) {
        const isNew = !textures.has(page);
        if (isNew) textures.set(page, gl.createTexture());
        gl.bindTexture(gl.TEXTURE_2D, textures.get(page));
        if (isNew) gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, page.w, page.h, 0, gl.RGBA, gl.UNSIGNED_BYTE, null);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, w, h, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    }

    function setAttribute(name, type, values) {
        const place = gl.getAttribLocation(program, name);
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, values, gl.STREAM_DRAW);
        gl.enableVertexAttribArray(place);
        gl.vertexAttribPointer(place, 4, type, true, 0, 0);
    }

    addShader(gl.VERTEX_SHADER, `attribute vec4 vertex, color; void main() {
        gl_Position = vec4(vertex.xy * vec2(2, -2) / vec2(${canvas.width}, ${canvas.height}) + vec2(-1, 1), 0, 1);
        texel = vertex.zw;
        tint = color;
    }`);
    addShader(gl.FRAGMENT_SHADER, `uniform sampler2D page; void main() {
        gl_FragColor = texture2D(page, texel) * tint;
    }`);
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.enable(gl.BLEND);

    let frame;
    for (;;) {
        (frame = view.compose(canvas, camera)).uploads.forEach(upload);
        if (frame.complete) break;
        if (view.error) throw view.error;
        await new Promise((resolve) => view.addEventListener("change", resolve, { once: true }));
    }
    for (const { page, blend, count, vertices, colors } of frame.batches) {
        gl.bindTexture(gl.TEXTURE_2D, textures.get(page));
        gl.blendFunc(...blend === "over" ? [gl.ONE, gl.ONE_MINUS_SRC_ALPHA] : [gl.DST_COLOR, gl.ZERO]);
        setAttribute("vertex", gl.FLOAT, vertices);
        setAttribute("color", gl.UNSIGNED_BYTE, colors);
        for (let quad = 0; quad < count; quad++) gl.drawArrays(gl.TRIANGLE_FAN, 4 * quad, 4);
    }
    view.close();

    const pixels = new Uint8Array(canvas.width * canvas.height * 4);
    gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.reduce((least, value, i) => (i % 4 === 3 ? Math.min(least, value) : least), 255);
}
