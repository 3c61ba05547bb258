export { Themed } from "../theme";
export { Feature, type FeatureProps } from "./feature";
