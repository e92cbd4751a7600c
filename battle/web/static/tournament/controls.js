/** What the reader of a tournament's page can do about it. */

import { button, form, h, setAvailable, setText } from "../core/dom.js";
import { request } from "../core/session.js";
import { counted } from "../core/words.js";
import { act } from "../screens/actions.js";
import { ask } from "../widgets/dialog.js";
import { createNameField } from "../widgets/name-field.js";
import { toast, withdrawRefusal } from "../widgets/toast.js";
import { isIn, isOver } from "./following.js";

/** @import { Entrant, Tournament } from "./protocol.js" */

/**
 * @param {Tournament} first
 * @param {AbortSignal} signal
 */
export function createControls(first, signal) {
  let tournament = first;
  const name = createNameField(signal);
  const join = h("button", { class: "button primary" });
  const entry = form("inline entry", enter, name.element, join);
  const start = button("Start", confirmStart, "gold");
  const skip = button("", () => send({ skipBreak: {} }), "small");
  const finish = button("Finish", confirmFinish, "small");
  const withdraw = button("Withdraw", confirmWithdrawal, "small withdraw");
  const cancel = button("Cancel the tournament", confirmCancellation, "small");

  const phase = () => tournament.phase;

  /** @param {object} fields One kind of TournamentRequest. */
  function send(fields) {
    return act({ tournament: { id: first.id, ...fields } });
  }

  async function enter() {
    if (!(await name.confirm())) return;
    withdrawRefusal();
    const { error } = await request({ tournament: { id: first.id, join: {} } });
    if (!error) return;
    if (error.code !== "already_entered") return toast(error.message);
    const text = `${error.message} You keep the points that you have there.`;
    if (await ask("Change tournaments?", "Withdraw and join", text, () => isOver(tournament)))
      send({ withdrawAndJoin: {} });
  }

  async function confirmStart() {
    const { standings, system } = tournament;
    const warning = [
      isIn(tournament) ? "" : "You are not among them.",
      system === "swiss" ? "Others can join until the last round." : "Nobody can join later.",
    ];
    const question = `Start with ${counted(standings.length, "player")}?`;
    const subject = () => [tournament.phase, tournament.standings.length];
    // With too few, the server's refusal says what is missing.
    if (standings.length < 2 || (await ask(question, "Start", warning.join(" "), subject)))
      send({ start: {} });
  }

  async function confirmFinish() {
    const warning = "Games under way are played out, and then the standings are final.";
    // Once the players have gone there is nothing to interrupt, so one press is enough.
    if (tournament.waitsFor || (await ask("Finish now?", "Finish", warning, phase)))
      send({ finish: {} });
  }

  async function confirmWithdrawal() {
    const warning = "You keep your points, and miss every game until you come back.";
    if (tournament.phase === "open" || (await ask("Withdraw?", "Withdraw", warning, phase)))
      send({ withdraw: {} });
  }

  async function confirmCancellation() {
    const warning = "It ends for everybody, with no winner. There is no taking it back.";
    if (await ask("Cancel the tournament?", "Yes, end it", warning, phase)) send({ cancel: {} });
  }

  return {
    element: h("div", { class: "controls" }, entry, withdraw, skip, finish, start),
    cancel,

    /** @param {Entrant} entrant */
    async remove({ name, number }) {
      const annulled = tournament.system === "round-robin" && tournament.phase === "running";
      const warning = [
        "They get no more games and no rank, and cannot come back.",
        annulled ? "The games that they have played then count for nobody." : "",
      ].join(" ");
      if (await ask(`Remove ${name}?`, "Remove", warning, phase)) send({ remove: number });
    },

    /** @param {Tournament} latest */
    update(latest) {
      tournament = latest;
      const { yours, you, joinable, removed, openTo, standings, waitsFor, games } = tournament;
      const [over, playing, known] = [isOver(tournament), isIn(tournament), you !== undefined];
      entry.hidden = over || playing || removed || !(known || (joinable && openTo !== "bots"));
      setText(join, known ? "Come back" : "Join");
      start.hidden = !yours || phase() !== "open";
      const directing = yours && phase() === "running";
      const begun = games.some(({ room, match }) => room || match);
      const inBreak = tournament.breakLeftMs > 0 && !waitsFor;
      skip.hidden = !directing || !(inBreak || waitsFor === "organiser");
      setText(skip, inBreak ? "Skip the break" : "Resume");
      finish.hidden = !directing || (begun && tournament.round === tournament.rounds);
      finish.classList.toggle("gold", Boolean(waitsFor));
      setAvailable(start, standings.length > 1);
      withdraw.hidden = over || !playing;
      cancel.hidden = over || !yours;
    },
  };
}
