// Spreading work out, so that the page keeps up with the pointer.

/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/** Waits for a frame that no other caller has. */
export function ownFrame() {
  lastTurn = lastTurn.then(() => new Promise(requestAnimationFrame));
  return lastTurn;
}

/**
 * Gives a function that starts the job. Calls made while it runs start it just once more.
 * @param {() => Promise<void>} job
 */
export function oneAtATime(job) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      isRunning = false;
    }
  };
}
