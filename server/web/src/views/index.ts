import { compareView } from "./compare";
import { stagesView } from "./stages";
import type { View } from "./view";

/** In the order of their tabs. */
export const VIEWS: View[] = [compareView, stagesView];
