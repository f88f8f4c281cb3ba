// Writes a request as curl or fetch code to paste. The token appears only as a variable's name.

/** @import {Call} from "./api.js" */

const LINE_LENGTH = 44;

/** @param {string} text */
function shellWord(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * JSON text of an object, with as many members to a line as fit.
 * @param {unknown} body
 * @param {string} indent
 */
function bodyText(body, indent) {
  const lines = [""];
  for (const [name, value] of Object.entries(JSON.parse(JSON.stringify(body)))) {
    const member = `${JSON.stringify(name)}: ${JSON.stringify(value)}`;
    const line = lines.pop();
    if (!line) lines.push(member);
    else if (line.length + member.length < LINE_LENGTH) lines.push(`${line}, ${member}`);
    else lines.push(`${line},`, member);
  }
  return `{${lines.join(`\n${indent}`)}}`;
}

/** @param {Call} call */
export function asCurl({ method, url, body, key, needsToken, mustBeNew }) {
  const lines = [
    `curl ${["PUT", "PATCH"].includes(method) ? `-X ${method} ` : ""}${shellWord(url)}`,
  ];
  if (needsToken) lines.push('-H "Authorization: Bearer $TOKEN"');
  else if (key) lines.push(`-H ${shellWord(`Authorization: Bearer ${key}`)}`);
  if (mustBeNew) lines.push("-H 'If-None-Match: *'");
  if (body) lines.push(`-d ${shellWord(bodyText(body, "       "))}`);
  return lines.join(" \\\n  ");
}

/** @param {Call} call */
export function asFetch({ method, url, body, key, needsToken, mustBeNew }) {
  const bearer = needsToken ? "`Bearer ${token}`" : key && JSON.stringify(`Bearer ${key}`);
  const headers = [bearer && `Authorization: ${bearer}`, mustBeNew && '"If-None-Match": "*"'];
  const lines = [
    `await fetch(${JSON.stringify(url)}, {`,
    `  method: "${method}",`,
    bearer && `  headers: {${headers.filter(Boolean).join(", ")}},`,
    body && `  body: JSON.stringify(\n    ${bodyText(body, "     ")}),`,
    "}).then((reply) => reply.json());",
  ];
  return lines.filter(Boolean).join("\n");
}
