// What is said and played as events arrive.
import { announce, client, route, toast } from "./app.js";
import { describeEvent, describeRow, nameOf } from "./narration.js";
import { sound } from "./sound.js";
import { t } from "./text.js";

client.on("event", (event, tournament) => {
	if (tournament.catchingUp || route().watch !== tournament.id) return;
	const { duel, viewer, opponent } = tournament;
	if (event.type === "clock_extended") return toast(t("extended"));
	if ("duel" in event && event.duel !== duel?.duel && (duel?.next || event.type !== "duel_ended")) return;
	announce("turn" in event ? describeRow(tournament, event) : describeEvent(tournament, event));
	if (event.type === "round_announced" && opponent) {
		announce(t("youMeet", { name: nameOf(tournament, opponent) }));
		if (event.round === 1) sound("start");
	} else if (event.type === "duel_ended" && event.word) {
		announce(`${t("wordWas")} ${event.word}`);
		sound(event.winner === viewer ? "won" : "lost");
	} else if ("next" in event && event.next) {
		const mine = event.next.player === viewer;
		announce(mine ? t("yourTurn") : t("theirTurn", { name: nameOf(tournament, event.next.player) }));
		sound(mine ? "turn" : "row");
	}
});
