/** Every sound is synthesised. Browsers allow none before the first click or key. */

import { recall, remember } from "./storage.js";

/**
 * @typedef {"effects" | "music"} Channel
 * @typedef {object} Voice
 * @property {OscillatorType | "noise"} wave
 * @property {number} from The pitch in hertz; for noise, the cut-off.
 * @property {number} [to]
 * @property {number} seconds
 * @property {number} volume
 * @property {number} [delay]
 * @property {number} [attack]
 */

/**
 * @param {number[]} pitches
 * @returns {Voice[]}
 */
function tune(pitches, gap = 0.14, volume = 0.16) {
  return pitches.map((from, i) => ({
    wave: "triangle",
    from,
    seconds: 0.6,
    volume,
    delay: i * gap,
  }));
}

/** @satisfies {Record<string, Voice[]>} */
const EFFECTS = {
  water: [
    { wave: "sine", from: 520, to: 140, seconds: 0.14, volume: 0.25 },
    { wave: "noise", from: 3200, to: 500, seconds: 0.55, volume: 0.22, attack: 0.06 },
  ],
  hit: [
    { wave: "noise", from: 1800, to: 120, seconds: 0.6, volume: 0.6 },
    { wave: "sine", from: 130, to: 40, seconds: 0.45, volume: 0.6 },
  ],
  sinking: [
    { wave: "noise", from: 1500, to: 60, seconds: 1.5, volume: 0.6 },
    { wave: "sawtooth", from: 110, to: 36, seconds: 1.4, volume: 0.12, delay: 0.2, attack: 0.2 },
    { wave: "sine", from: 200, to: 520, seconds: 0.1, volume: 0.12, delay: 0.9 },
    { wave: "sine", from: 260, to: 640, seconds: 0.1, volume: 0.1, delay: 1.1 },
  ],
  ice: [
    { wave: "noise", from: 9000, seconds: 0.07, volume: 0.25 },
    ...tune([2093, 2794, 2349], 0.05, 0.07),
  ],
  mine: [
    { wave: "square", from: 1400, seconds: 0.04, volume: 0.08 },
    { wave: "noise", from: 2600, to: 50, seconds: 1.1, volume: 0.7, delay: 0.08 },
    { wave: "sine", from: 90, to: 28, seconds: 0.9, volume: 0.7, delay: 0.08 },
  ],
  place: [
    { wave: "triangle", from: 420, to: 180, seconds: 0.07, volume: 0.3 },
    { wave: "noise", from: 4000, seconds: 0.03, volume: 0.15 },
  ],
  ping: [{ wave: "sine", from: 1175, seconds: 0.9, volume: 0.08 }],
  victory: tune([392, 523, 659, 784, 1047]),
  defeat: tune([330, 294, 262, 196], 0.26),
};

/** @typedef {keyof typeof EFFECTS} Effect */

// A slow swell of chords in D minor, each with a few notes picked over it.
const CHORDS = [
  [146.8, 220, 349.2],
  [116.5, 174.6, 293.7],
  [174.6, 261.6, 440],
  [130.8, 196, 329.6],
];
const BAR_SECONDS = 6;

/** @type {{ context: AudioContext, noise: AudioBuffer, effects: GainNode, music: GainNode } | undefined} */
let audio;
let bar = 0;

/** @param {Channel} channel */
export function isOn(channel) {
  return recall(channel) !== "off";
}

/**
 * @param {Channel} channel
 * @param {boolean} on
 */
export function setOn(channel, on) {
  remember(channel, on ? "on" : "off");
  if (audio) audio[channel].gain.value = Number(on);
  if (on && channel === "music") playBar();
}

/** @param {Effect} effect */
export function play(effect, delay = 0) {
  for (const voice of EFFECTS[effect]) sound("effects", voice, delay);
}

export function startSoundOnFirstGesture() {
  addEventListener("click", wake, true);
  addEventListener("keydown", wake, true);
}

function wake() {
  if (audio) {
    // Phones suspend the audio context whenever the page is put away.
    if (audio.context.state !== "running") audio.context.resume();
    return;
  }
  if (navigator.userActivation?.isActive === false || !window.AudioContext) return;
  const context = new AudioContext();
  const noise = context.createBuffer(1, context.sampleRate * 2, context.sampleRate);
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
    0,
  );
  const limiter = new DynamicsCompressorNode(context);
  limiter.connect(context.destination);
  audio = { context, noise, effects: new GainNode(context), music: new GainNode(context) };
  audio.effects.connect(limiter);
  audio.music.connect(limiter);
  playBar();
  setInterval(playBar, BAR_SECONDS * 1000);
}

function playBar() {
  if (document.hidden) return;
  const chord = CHORDS[bar++ % CHORDS.length];
  for (const from of chord) {
    sound("music", { wave: "sine", from, seconds: BAR_SECONDS * 2, volume: 0.025, attack: 2.5 });
    const delay = Math.floor(Math.random() * 8) * (BAR_SECONDS / 8);
    sound("music", { wave: "triangle", from: from * 2, seconds: 2.5, volume: 0.015, delay });
  }
}

/**
 * @param {Channel} channel
 * @param {Voice} voice
 */
function sound(
  channel,
  { wave, from, to = from, seconds, volume, delay = 0, attack = 0.005 },
  after = 0,
) {
  if (!audio || !isOn(channel)) return;
  const { context, noise } = audio;
  const start = context.currentTime + delay + after;
  const end = start + seconds;
  const tone =
    wave === "noise" ? new BiquadFilterNode(context) : new OscillatorNode(context, { type: wave });
  const source =
    tone instanceof OscillatorNode ? tone : new AudioBufferSourceNode(context, { buffer: noise });
  if (source !== tone) source.connect(tone);
  tone.frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(volume, start + attack)
    .exponentialRampToValueAtTime(0.0001, end);
  tone.connect(envelope).connect(audio[channel]);
  source.start(start);
  source.stop(end);
}
