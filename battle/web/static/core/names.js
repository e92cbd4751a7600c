const MANNERS =
  "Bold Brave Briny Calm Daring Foggy Jolly Lucky Nimble Rusty Salty Silent Stormy Swift Wily";
const CREATURES =
  "Gannet Kraken Manta Marlin Narwhal Orca Otter Pelican Petrel Puffin Seal Squid Tern Walrus";

export function suggestName() {
  return `${pick(MANNERS)} ${pick(CREATURES)}`;
}

/** @param {string} choices */
function pick(choices) {
  const words = choices.split(" ");
  return words[Math.floor(Math.random() * words.length)];
}
