import java.util.stream.Stream;

/** Tests extend this, as a class without a package cannot be imported. */
abstract class Checks {
  interface Action {
    void run() throws Exception;
  }

  static void check(boolean holds, Object what) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }

  static void checkEqual(Object expected, Object found, Object what) {
    check(expected.equals(found), what + "\nexpected " + expected + "\nfound    " + found);
  }

  /** The exception must be of this very class, and its message must hold each of the texts. */
  static void checkFails(Action action, Class<?> type, String... texts) {
    try {
      action.run();
    } catch (Exception failure) {
      check(failure.getClass() == type && Stream.of(texts).allMatch(failure.getMessage()::contains), failure);
      return;
    }
    throw new AssertionError("no " + type + " about " + String.join(", ", texts));
  }
}
