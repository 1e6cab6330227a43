import { showFlights } from "./flights/panel.ts";
import { showRace } from "./race/panel.ts";
import { showWatch } from "./watch/panel.ts";

showWatch(document.querySelector("#watch .panel")!);
showRace(document.querySelector("#race .panel")!);
await showFlights(document.querySelector("#flights .panel")!);
