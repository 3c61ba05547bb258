// Importing this file lets features ask questions. Graft's own board and a chat do so.
import { useUnsaved } from "../session/use-unsaved";
import { WIDGET_TYPES } from "../widgets";
import { Checklist } from "../widgets/checklist";
import { Choice } from "../widgets/choice";
import { Form } from "../widgets/form";
import { AnsweringContext } from "./answering";
import { CardFoot } from "./card-foot";
import { cardParts, type ProviderProps } from "./card-parts";
import { useAnswering } from "./use-answering";

function AnsweringProvider({ live, children }: ProviderProps) {
  const answering = useAnswering(live.answers, live.view);
  useUnsaved(live.entries, live.view, live.setUnsaved);
  return <AnsweringContext.Provider value={answering}>{children}</AnsweringContext.Provider>;
}

cardParts.Provider = AnsweringProvider;
cardParts.Foot = CardFoot;
WIDGET_TYPES.checklist = { Component: Checklist, drawsEmpty: true };
WIDGET_TYPES.choice = { Component: Choice, drawsEmpty: true };
WIDGET_TYPES.form = { Component: Form };
