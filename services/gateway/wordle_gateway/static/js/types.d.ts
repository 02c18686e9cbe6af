import type * as sdk from "../sdk/wordle-client.js";

declare global {
	type Duel = sdk.Duel;
	type GameEvent = sdk.GameEvent;
	type Seat = sdk.Seat;
	type State = sdk.State;
	type Tournament = sdk.Tournament;
	type Lobby = sdk.Lobby;
	type Language = sdk.Language;
	// biome-ignore lint/suspicious/noExplicitAny: attributes, and JSON not yet checked
	type Loose = Record<string, any>;
	type View = { selector: string; props: Loose; children: Child[] };
	type Child = View | string | number | boolean | null | undefined | Child[];
	/** A live tournament, or one moment of a replay. */
	type Scene = Pick<Tournament, "state" | "names" | "viewer"> & { away?: Set<string> };
	type Shown = { name: string; title?: string; heading?: string; body: Child };
	type TextKey = keyof typeof import("../lang/en.js").default;
}
