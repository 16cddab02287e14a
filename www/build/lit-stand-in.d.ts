// Takes Lit's place in the package's declarations. Lit is bundled, so to users the element is an HTMLElement.
export declare class LitElement extends HTMLElement {}
export type CSSResult = unknown;
export type PropertyValues = unknown;
export type TemplateResult = unknown;
