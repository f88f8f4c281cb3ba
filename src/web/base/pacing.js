// Spreads work over time, so that the page keeps up with the pointer.

/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/** Waits for an animation frame. Each caller gets a different one, in turn. */
export function nextFreeFrame() {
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

/**
 * Gives a function that runs the job once it has not been called again for a while.
 * @template {unknown[]} Arguments
 * @param {(...given: Arguments) => void} job
 * @param {number} delay in milliseconds
 */
export function debounced(job, delay) {
  let timer = 0;
  return (/** @type {Arguments} */ ...given) => {
    clearTimeout(timer);
    timer = setTimeout(() => job(...given), delay);
  };
}
