export { Client, type Transport } from "./client";
