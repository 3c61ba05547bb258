export { Themed } from "../theme";
export { Feature, type FeatureProps, WhatIfChip } from "./feature";
export type { AllRows } from "./printout";
