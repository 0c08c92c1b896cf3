// Each page loader fetches its data and returns the page's sections.
import { fetchJson, logIn, sendRequest } from "./api.js";
import {
  SKIP_RENDER,
  createButton,
  createElement,
  createForm,
  createList,
  createPathDiagram,
  createSection,
  createUserLink,
} from "./components.js";

/** @typedef {import("./api.js").Profile} Profile */
/** @typedef {(argument: string) => Promise<Element[]>} PageLoader */

/** @type {(title: string, url: string, emptyMessage: string) => Promise<Element>} */
async function loadUserSection(title, url, emptyMessage) {
  const { items } = await fetchJson(url);
  const formatCaption = (/** @type {{mutualCount?: number}} */ item) => item.mutualCount && `${item.mutualCount} in common`;
  return createSection(title, createList(items.map((item) => createUserLink(item.user ?? item, formatCaption(item))), emptyMessage));
}

/** @type {(url: string) => Promise<Element>} */
async function loadPostList(url) {
  /** @type {{items: import("./api.js").Post[]}} */
  const { items } = await fetchJson(url);
  const authors = items.length ? (await fetchJson(`/v1/users?ids=${items.map((post) => post.authorId)}`)).items : [];
  const articles = items.map((post) => {
    const author = authors.find((/** @type {Profile} */ user) => user.id === post.authorId);
    const authorLink = author ? createUserLink(author, new Date(post.createdAt).toLocaleDateString()) : "";
    return createElement("article", {}, authorLink, createElement("strong", {}, post.title ?? ""), createElement("p", {}, post.content));
  });
  return createList(articles, "No posts.");
}

/** @type {PageLoader} */
export async function loadInboxPage() {
  const { items } = await fetchJson("/local/inbox");
  const messages = items
    .slice(0, 8)
    .map((item) => createElement("article", {}, createElement("small", {}, item.to), createElement("p", {}, item.text)));
  return [createSection("Local inbox", createList(messages, "Codes that Kith sends appear here."))];
}

/** @type {PageLoader} */
export async function loadLoginPage() {
  const labels = { username: "Username", password: "Password", nickname: "Nickname (optional)", email: "Email (optional)", emailCode: "Code from the inbox" };
  const signUpForm = createForm("Sign up", labels, async (account) => {
    await sendRequest("POST", "/v1/users", account);
    await logIn(account.username, account.password);
  });
  const codeForm = createForm("Send a code", { to: "Email" }, ({ to }) => sendRequest("POST", "/v1/codes", { to, purpose: "verify" }));
  const [inboxSection] = await loadInboxPage("");
  inboxSection.firstChild.after(codeForm);
  const loginForm = createForm("Log in", { login: "Username, email or phone", password: "Password" }, ({ login, password }) =>
    logIn(login, password),
  );
  return [createSection("Log in", loginForm), createSection("Sign up", signUpForm), inboxSection];
}

/** @type {PageLoader} */
export async function loadHomePage() {
  const currentUser = await fetchJson("/v1/me");
  const lookupForm = createForm("Find", { who: "Username, email or phone" }, async ({ who: identifier = "" }) => {
    const identifierType = identifier.includes("@") ? "email" : /\p{L}/u.test(identifier) ? "username" : "phone";
    location.hash = `user/${(await sendRequest("POST", "/v1/users/lookup", { [identifierType]: identifier })).id}`;
    return SKIP_RENDER;
  });
  const profileForm = createForm("Save", { nickname: "Nickname", bio: "Bio", avatarUrl: "Avatar URL" }, (patch) =>
    sendRequest("PATCH", "/v1/me", patch),
  );
  const unblockButtons = (await fetchJson("/v1/me/blocks")).items.map((/** @type {{user: Profile}} */ { user }) =>
    createButton(`Unblock ${user.username}`, () => sendRequest("DELETE", `/v1/me/blocks/${user.id}`)),
  );
  return Promise.all([
    createSection("Find someone", lookupForm),
    loadUserSection("Friend requests", "/v1/me/friend-requests?direction=incoming", "No pending requests."),
    loadUserSection("People you may know", "/v1/me/suggestions?limit=5", "Make a friend first."),
    loadUserSection("Friends", `/v1/users/${currentUser.id}/friends`, "None yet."),
    createSection("You", createUserLink(currentUser), profileForm),
    createSection("Blocked", createList(unblockButtons, "No blocked users.")),
  ]);
}

/** @type {(userId: string, relationship: {friend: string, following: boolean}) => Element} */
function createRelationshipButtons(userId, { friend, following }) {
  /** @type {(label: string, method: string, collection: string) => Element} */
  const createEdgeButton = (label, method, collection) => createButton(label, () => sendRequest(method, `/v1/me/${collection}/${userId}`));
  const friendshipButtons = {
    none: [createEdgeButton("Add friend", "PUT", "friends")],
    requested: [createEdgeButton("Withdraw request", "DELETE", "friends")],
    incoming: [createEdgeButton("Accept", "PUT", "friends"), createEdgeButton("Decline", "DELETE", "friends")],
    friends: [createEdgeButton("Unfriend", "DELETE", "friends")],
  }[friend];
  const blockButton = createButton("Block", async () => {
    await sendRequest("PUT", `/v1/me/blocks/${userId}`);
    location.hash = "";
    return SKIP_RENDER;
  });
  const followButton = following ? createEdgeButton("Unfollow", "DELETE", "following") : createEdgeButton("Follow", "PUT", "following");
  return createElement("div", { class: "actions" }, ...friendshipButtons, followButton, blockButton);
}

/** @type {PageLoader} */
export async function loadUserPage(userId) {
  const userUrl = `/v1/users/${encodeURIComponent(userId)}`;
  const urls = ["/v1/me", userUrl, `${userUrl}/stats`, `${userUrl}/relationship`, `${userUrl}/degree?max=6`];
  const [currentUser, user, stats, relationship, separation] = await Promise.all(urls.map(fetchJson));
  const counts = createElement("p", { class: "muted" }, Object.entries(stats).map(([name, count]) => `${name}\u00a0${count}`).join(" · "));
  const profileSection = createSection("Profile", createUserLink(user), createElement("p", {}, user.bio ?? ""), counts);
  const postSection = createSection("Posts", await loadPostList(`${userUrl}/posts`));
  if (user.id === currentUser.id) return [profileSection, postSection];
  profileSection.append(createRelationshipButtons(user.id, relationship));
  const diagrams = separation.degree ? [createPathDiagram([currentUser, ...separation.via, user])] : [];
  const degreeSection = createSection(`How you know them: degree\u00a0${separation.label}`, createList(diagrams, "No path of friends was found."));
  degreeSection.className = "wide";
  return [degreeSection, profileSection, await loadUserSection("Mutual friends", `${userUrl}/mutual-friends`, "None."), postSection];
}

/** @type {PageLoader} */
export async function loadPostsPage(query) {
  const searchForm = createForm("Search", { q: "Words, in any language" }, async ({ q = "" }) => {
    location.hash = `posts/${encodeURIComponent(q)}`;
  });
  const publishForm = createForm("Publish", { title: "Title (optional)", content: "Text" }, async (post) => {
    location.hash = `user/${(await sendRequest("POST", "/v1/posts", post)).authorId}`;
    return SKIP_RENDER;
  });
  const postList = await loadPostList(`/v1/posts?q=${encodeURIComponent(query)}`);
  return [createSection(query ? `Posts with “${query}”` : "Latest posts", searchForm, postList), createSection("Write", publishForm)];
}
