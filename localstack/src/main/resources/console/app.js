// Renders the page that the URL fragment selects: #, #user/ID, #posts/QUERY or #inbox.
import { isSignedIn, logOut } from "./api.js";
import { createElement, showError } from "./components.js";
import { loadHomePage, loadInboxPage, loadLoginPage, loadPostsPage, loadUserPage } from "./pages.js";

const PAGE_LOADERS = new Map(Object.entries({ user: loadUserPage, posts: loadPostsPage, inbox: loadInboxPage }));

let latestRenderId = 0;

/** @returns {Promise<void>} */
async function renderPage() {
  const renderId = ++latestRenderId;
  const [pageName, argument = ""] = location.hash.slice(1).split("/");
  const links = isSignedIn() ? { People: "#", Posts: "#posts", Inbox: "#inbox", API: "/docs", "Log out": "#logout" } : { API: "/docs" };
  document.querySelector("nav").replaceChildren(...Object.entries(links).map(([label, href]) => createElement("a", { href }, label)));
  try {
    if (pageName === "logout") {
      await logOut();
      location.hash = "";
      return;
    }
    const loadPage = isSignedIn() ? (PAGE_LOADERS.get(pageName) ?? loadHomePage) : loadLoginPage;
    const sections = await loadPage(decodeURIComponent(argument));
    // A later navigation started while this page was loading.
    if (renderId !== latestRenderId) return;
    showError("");
    document.querySelector("main").replaceChildren(...sections);
  } catch (error) {
    if (!isSignedIn()) document.querySelector("main").replaceChildren(...(await loadLoginPage("")));
    showError(error.message);
  }
}

addEventListener("hashchange", renderPage);
addEventListener("rerender", renderPage);
renderPage();
