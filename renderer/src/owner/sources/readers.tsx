import { useState } from "preact/hooks";
import type { SourceReader, SourceReaders } from "../../generated/service";
import { t } from "../../i18n";

/** The part of a form that says who in a team may read a source. */
export function ReaderChoice({ members, chosen }: { members: SourceReader[]; chosen: SourceReaders }) {
  const [everyone, setEveryone] = useState(chosen.everyone);
  return (
    <fieldset class="source-readers">
      <legend>{t("Who may read it")}</legend>
      <label>
        <input type="checkbox" name="everyone" checked={everyone} onChange={() => setEveryone(!everyone)} />
        {t("Every member, and whoever joins later")}
      </label>
      {!everyone &&
        members.map(({ login, name }) => (
          <label key={login}>
            <input type="checkbox" name="reader" value={login} defaultChecked={chosen.logins.includes(login)} />
            <bdi>{name}</bdi>
            <bdi class="graft-muted">{login}</bdi>
          </label>
        ))}
    </fieldset>
  );
}

export function readersIn(form: FormData): SourceReaders {
  return { everyone: form.has("everyone"), logins: form.getAll("reader").map(String) };
}
