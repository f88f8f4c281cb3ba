// Keeps track of whether the page's requests are being answered.

/** A request that has taken this many milliseconds is slow. */
const SLOW = 700;

/** It fires `change` when `isSlow` or `hasFailed` may have changed. */
class Traffic extends EventTarget {
  /** A request has failed, and what it was for has not yet been asked again. */
  hasFailed = false;
  #slowRequests = 0;

  get isSlow() {
    return this.#slowRequests > 0;
  }

  /** Call as a request, or a wait for several, starts. Gives the function to call as it ends. */
  begin() {
    let isSlow = false;
    const timer = setTimeout(() => {
      isSlow = true;
      this.#slowRequests++;
      this.dispatchEvent(new Event("change"));
    }, SLOW);
    return (/** @type {boolean} */ hasFailed) => {
      clearTimeout(timer);
      if (isSlow) this.#slowRequests--;
      this.hasFailed ||= hasFailed;
      if (isSlow || hasFailed) this.dispatchEvent(new Event("change"));
    };
  }
}

export const traffic = new Traffic();
