import "./links/head-start.ts";
import { browserPlatform } from "../engine/browser-platform.ts";
import { warmUp } from "../engine/load.ts";
import "../viewer/index.ts";
import { offerCommands } from "./commands.ts";
import { offerExamples } from "./examples.ts";
import { acceptChosenFiles, acceptDrops, acceptLaunches, acceptPastes, acceptShortcuts } from "./inputs.ts";
import { offerLinks } from "./sharing.ts";
import { Navigation } from "./navigation.ts";
import { workOffline } from "./offline/updates.ts";
import { offerRecents } from "./recent-list.ts";
import { Recents } from "./recents/recents.ts";
import { rehearse } from "./rehearsal.ts";
import { offerThemes } from "./theme.ts";

const viewer = document.querySelector("proflens-viewer");
if (!viewer) throw new Error("The page has no viewer");
const recents = new Recents();
const navigation = new Navigation(viewer, recents);

offerThemes(viewer);
navigation.followAddress();
if (document.body.dataset.screen === "start") {
  warmUp(browserPlatform);
  navigation.onFirstOpening = rehearse(browserPlatform);
}
offerRecents(recents, navigation);
offerLinks(navigation, () => viewer.openSaveMenu());
offerExamples((link) => navigation.go(link));
offerCommands();
acceptChosenFiles(navigation);
acceptDrops(navigation);
acceptPastes(navigation);
acceptLaunches(navigation);
acceptShortcuts(viewer, navigation);
workOffline(() => navigation.unkept, navigation.linkOpening);
