import "./cards.css";

export { BoardFeatures } from "./board-features";
