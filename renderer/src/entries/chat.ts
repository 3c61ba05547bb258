import { startInChat } from "../chat/start";

void startInChat();
