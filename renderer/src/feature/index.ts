export { Themed } from "../theme";
export { Feature, type FeatureProps } from "./feature";
export type { AllRows } from "./printout";
