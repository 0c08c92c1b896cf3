// A minimal Kith client. It stores the session token, sends and parses JSON, and throws the `detail` of an error.

/** @typedef {{id: string, username: string, nickname: ?string, bio: ?string, avatarUrl: ?string}} Profile */
/** @typedef {{id: string, authorId: string, title: ?string, content: string, createdAt: string}} Post */

/** @returns {boolean} */
export const isSignedIn = () => sessionStorage.getItem("token") !== null;

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function sendRequest(method, path, body) {
  const headers = new Headers({ "content-type": "application/json" });
  if (isSignedIn()) headers.set("authorization", `Bearer ${sessionStorage.getItem("token")}`);
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), credentials: "omit" });
  const text = await response.text();
  const responseBody = text ? JSON.parse(text) : null;
  if (response.ok) return responseBody;
  if (responseBody.code === "unauthenticated") sessionStorage.removeItem("token");
  throw new Error(responseBody.detail);
}

/** @type {(path: string) => Promise<any>} */
export const fetchJson = (path) => sendRequest("GET", path);

/** @type {(login: string, password: string) => Promise<void>} */
export async function logIn(login, password) {
  const session = await sendRequest("POST", "/v1/sessions", { login, password });
  sessionStorage.setItem("token", session.token);
}

/** @returns {Promise<void>} */
export async function logOut() {
  await sendRequest("DELETE", "/v1/sessions/current");
  sessionStorage.removeItem("token");
}
