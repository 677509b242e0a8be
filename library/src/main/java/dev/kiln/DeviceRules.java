package dev.kiln;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The rules in force. Denial wins. The user's and the application's allow lists each leave out what
 * they do not match, so that neither can widen the other; an empty one leaves out nothing.
 */
record DeviceRules(
    List<DeviceRule> denied, List<DeviceRule> userAllowed, List<DeviceRule> applicationAllowed) {

  DeviceRules denying(DeviceRule rule) {
    return new DeviceRules(plus(denied, rule), userAllowed, applicationAllowed);
  }

  DeviceRules allowing(DeviceRule rule) {
    return new DeviceRules(denied, userAllowed, plus(applicationAllowed, rule));
  }

  Optional<String> denial(Device device) {
    for (DeviceRule rule : denied) {
      if (rule.matches(device)) {
        return Optional.of("denied by the rule \"" + rule + "\"");
      }
    }
    for (List<DeviceRule> allowed : List.of(userAllowed, applicationAllowed)) {
      if (!allowed.isEmpty() && allowed.stream().noneMatch(rule -> rule.matches(device))) {
        return Optional.of("denied, since it matches none of the allow rules " + allowed);
      }
    }
    return Optional.empty();
  }

  /** Each rule's text after the number of its list. */
  List<String> encode() {
    List<String> lines = new ArrayList<>();
    List<List<DeviceRule>> lists = List.of(denied, userAllowed, applicationAllowed);
    for (int i = 0; i < lists.size(); i++) {
      for (DeviceRule rule : lists.get(i)) {
        lines.add(i + rule.toString());
      }
    }
    return lines;
  }

  static DeviceRules decode(List<String> lines) {
    List<List<DeviceRule>> lists = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (String line : lines) {
      lists.get(line.charAt(0) - '0').add(DeviceRule.parse(line.substring(1)));
    }
    return new DeviceRules(lists.get(0), lists.get(1), lists.get(2));
  }

  private static List<DeviceRule> plus(List<DeviceRule> rules, DeviceRule rule) {
    List<DeviceRule> all = new ArrayList<>(rules);
    all.add(rule);
    return List.copyOf(all);
  }
}
