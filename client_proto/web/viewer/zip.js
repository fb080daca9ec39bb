// A ZIP archive without compression, which is all that a download of several files needs.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
    return crc;
});

/**
 * @param {Uint8Array} bytes
 * @returns {number}
 */
const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), ~0);

/**
 * ZIP's numbers are little-endian, in one or two 16-bit words.
 * @param {number} number
 * @returns {number[]}
 */
const long = (number) => [number & 0xffff, number >>> 16];

/**
 * @param {number[]} words
 * @returns {Uint8Array<ArrayBuffer>}
 */
const bytesOf = (words) => Uint8Array.from(words.flatMap((word) => [word & 0xff, word >> 8]));

/**
 * @param {{ name: string, bytes: Uint8Array<ArrayBuffer> }[]} files
 * @returns {Blob}
 */
export function zip(files) {
    const [version, utf8Names, stored] = [20, 0x800, 0];
    const now = new Date();
    const time = now.getHours() << 11 | now.getMinutes() << 5;
    const date = (now.getFullYear() - 1980) << 9 | (now.getMonth() + 1) << 5 | now.getDate();
    const contents = [];
    const directory = [];
    let offset = 0;
    for (const { name, bytes } of files) {
        const path = new TextEncoder().encode(name);
        const sizes = [...long(bytes.length), ...long(bytes.length), path.length, 0];
        const entry = [version, utf8Names, stored, time, date, ...long(crc32(bytes)), ...sizes];
        const header = bytesOf([...long(0x04034b50), ...entry]);
        contents.push(header, path, bytes);
        directory.push(bytesOf([...long(0x02014b50), version, ...entry, 0, 0, 0, ...long(0), ...long(offset)]), path);
        offset += header.length + path.length + bytes.length;
    }
    const size = directory.reduce((sum, part) => sum + part.length, 0);
    const end = bytesOf([...long(0x06054b50), 0, 0, files.length, files.length, ...long(size), ...long(offset), 0]);
    return new Blob([...contents, ...directory, end], { type: "application/zip" });
}
