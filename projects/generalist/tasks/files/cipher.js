/** @param {string} letter */
const shift = (letter) => String.fromCharCode(((letter.charCodeAt(0) - 97 + 19) % 26) + 97);
const message = "shualyu";
console.log(`Decoded: ${[...message].map(shift).join("")}`);
