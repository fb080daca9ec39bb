// `npm run lint` uses this from the project's root, so that it reaches the tests too.
import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";
import globals from "globals";

const HTML_SINKS = "/^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|srcdoc)$/";

export default [
    { ignores: ["client_proto/web/types"] },
    js.configs.recommended,
    stylistic.configs.customize({ indent: 4, quotes: "double", semi: true, braceStyle: "1tbs", arrowParens: true }),
    {
        languageOptions: { globals: globals.browser },
        rules: {
            "@stylistic/max-len": ["error", 120],
            "@stylistic/max-statements-per-line": ["error", { max: 2 }],
            "eqeqeq": "error",
            "no-restricted-syntax": ["error", {
                selector: `MemberExpression[property.name=${HTML_SINKS}]`,
                message: "Names from maps must stay text, so build elements instead.",
            }],
            "no-shadow": "error",
            "no-var": "error",
            "prefer-const": "error",
        },
    },
    { files: ["tests/**", "**/serve.mjs"], languageOptions: { globals: globals.node } },
];
