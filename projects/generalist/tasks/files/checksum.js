let sum = 17;
for (const letter of "the quick grey heron") sum = (sum * 33 + letter.charCodeAt(0)) % 9973;
console.log(`Checksum: ${sum}`);
