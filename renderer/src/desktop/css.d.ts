/** The plugin is one file, so renderer/pack inlines a stylesheet as text. */
declare module "*.css" {
  const text: string;
  export default text;
}
