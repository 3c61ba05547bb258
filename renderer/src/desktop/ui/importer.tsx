import { type ChangeEvent, type FormEvent, useRef, useState } from "react";
import { say, t } from "../../i18n";
import { type Import, type Outcome, readImport, sendImport, withChosen } from "../../owner/features/importing";
import { messageOf } from "../backend";
import { Quiet } from "./parts";
import { usePlugin } from "./root";

export function Importer() {
  const { profile } = usePlugin();
  const picker = useRef<HTMLInputElement>(null);
  const [{ title, waiting }, setOutcome] = useState<Outcome>({});
  const attempt = async (file: Import | Promise<Import>) => {
    profile.set({ refusal: undefined });
    try {
      setOutcome(await sendImport((request) => profile.backend.owner(request), await file));
    } catch (error) {
      profile.set({ refusal: messageOf(error) });
    }
  };
  const read = ({ target }: ChangeEvent<HTMLInputElement>) => {
    const file = target.files?.[0];
    target.value = "";
    if (!file) return;
    setOutcome({});
    void attempt(readImport(file));
  };
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (waiting) void attempt(withChosen(waiting, event.currentTarget));
  };
  return (
    <>
      <Quiet variant="secondary" onClick={() => picker.current?.click()}>
        {t("Import…")}
      </Quiet>
      <input ref={picker} type="file" accept=".json" hidden onChange={read} />
      {title && <p role="status">{t("Imported “{title}”.", { title })}</p>}
      {waiting && (
        <form className="graft-card graft-stack graft-bind" onSubmit={submit}>
          <strong role="alert">{t("Nothing was imported yet. Choose what the feature should use here.")}</strong>
          {waiting.unbound.map(({ name, sentence, choices }) => (
            <label key={name} className="graft-stack">
              <bdi>{say(sentence)}</bdi>
              <select required name={name}>
                <option value="">{t("Choose…")}</option>
                {choices.map(({ value, label }, index) => (
                  <option key={String(value)} value={index}>
                    {label}
                  </option>
                ))}
              </select>
            </label>
          ))}
          <div className="graft-row">
            <Quiet type="submit" variant="default">
              {t("Import")}
            </Quiet>
            <Quiet onClick={() => setOutcome({})}>{t("Cancel")}</Quiet>
          </div>
        </form>
      )}
    </>
  );
}
