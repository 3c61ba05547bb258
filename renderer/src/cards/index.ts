import "./cards.css";

export { BoardFeatures } from "./board-features";
export { boardStyles } from "./effects";
