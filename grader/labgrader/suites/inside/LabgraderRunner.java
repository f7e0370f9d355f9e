package labgrader;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.*;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.*;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

/** Runs the JUnit classes that its arguments name, and tells the grader of each test. */
public class LabgraderRunner implements TestExecutionListener, ExecutionCondition, InvocationInterceptor {
    private static final Map<String, List<String>> paths = new HashMap<>();
    private static final Map<String, String> titles = new HashMap<>();
    private static final Set<String> declined = new HashSet<>();
    private static BufferedReader replies;
    private static OutputStream events;
    private TestPlan plan;

    public static void main(String[] classes) throws IOException {
        replies = new BufferedReader(new FileReader("/dev/fd/3"));
        events = new FileOutputStream("/dev/fd/4");
        say("ready", "");
        try {
            LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
            for (String name : classes) {
                if (ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null) {
                    request.selectors(DiscoverySelectors.selectClass(name));
                }
            }
            request.filters((PostDiscoveryFilter) test -> FilterResult.includedIf(wanted(test)));
            request.configurationParameter("junit.jupiter.extensions.autodetection.enabled", "true");
            request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
            LauncherFactory.create().execute(request.build(), new LabgraderRunner());
        } catch (Throwable error) {
            say("trouble", ",\"failure\":" + described(error));
        }
        say("finish", "");
        Runtime.getRuntime().halt(0);
    }

    private static synchronized String say(String event, String facts) {
        try {
            System.out.flush();
            if (event.equals("begin")) {
                new FileOutputStream(System.getenv("TMPDIR") + "/.aside").close();
            }
            events.write(("{\"event\":" + quoted(event) + facts + "}\n").getBytes(StandardCharsets.UTF_8));
            return replies.readLine();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.substring(0, Math.min(text.length(), 4000)).toCharArray()) {
            json.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
        }
        return json.append('"').toString();
    }

    private static String about(String id, List<String> path, String title) {
        String steps = path.stream().map(LabgraderRunner::quoted).collect(Collectors.joining(","));
        return ",\"id\":" + quoted(id) + ",\"path\":[" + steps + "],\"title\":" + quoted(title);
    }

    private static String described(Throwable error) {
        while (error instanceof ExceptionInInitializerError && error.getCause() != null) {
            error = error.getCause();
        }
        LinkedList<String> frames = new LinkedList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean library = frame.getModuleName() != null || frame.getClassName().startsWith("org.junit.");
            if (!library && frame.getFileName() != null && frames.size() < 60) {
                frames.addFirst("[" + quoted(frame.getFileName()) + "," + frame.getLineNumber() + "]");
            }
        }
        String kind = error instanceof AssertionError ? "" : error.getClass().getSimpleName();
        String message = quoted(Objects.toString(error.getMessage(), ""));
        return "{\"kind\":" + quoted(kind) + ",\"message\":" + message + ",\"frames\":" + frames + "}";
    }

    /** The classes of a test or a container, then its method. */
    private static List<String> pathOf(TestSource source) {
        MethodSource method = source instanceof MethodSource ? (MethodSource) source : null;
        String name = method != null ? method.getClassName()
            : source instanceof ClassSource ? ((ClassSource) source).getClassName() : "";
        List<String> path = new ArrayList<>();
        if (!name.isEmpty()) {
            Collections.addAll(path, name.substring(name.lastIndexOf('.') + 1).split("\\$"));
        }
        if (method != null) {
            path.add(method.getMethodName());
        }
        return path;
    }

    private static boolean offer(String id, List<String> path, String title, boolean group) {
        if (!say("offer", about(id, path, title) + ",\"group\":" + group).equals("go")) {
            declined.add(id);
            return false;
        }
        paths.put(id, path);
        titles.put(id, title);
        return true;
    }

    private static boolean wanted(TestDescriptor test) {
        TestSource source = test.getSource().orElse(null);
        if (!(source instanceof MethodSource) || !test.getChildren().isEmpty()) {
            return true;
        }
        String shown = test.getDisplayName(), method = ((MethodSource) source).getMethodName();
        String title = shown.equals(method) || shown.startsWith(method + "(") ? "" : shown;
        List<String> path = pathOf(source);
        if (title.startsWith(method + "[")) {  // JUnit 4's parameters
            path.set(path.size() - 1, title);
        }
        return offer(test.getUniqueId().toString(), path, title, !test.isTest());
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier test) {
        TestIdentifier group = test;
        while (!paths.containsKey(group.getUniqueId())) {
            group = plan.getParent(group).get();
        }
        if (test.isTest()) {
            String shown = test.getDisplayName(), title = titles.get(group.getUniqueId());
            List<String> path = new ArrayList<>(paths.get(group.getUniqueId()));
            title = title.isEmpty() ? String.join("::", path) : title;
            path.add(shown);
            offer(test.getUniqueId(), path, title + (shown.startsWith("[") ? " " + shown : " [" + shown + "]"), false);
        }
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return declined.contains(context.getUniqueId())
            ? ConditionEvaluationResult.disabled("done") : ConditionEvaluationResult.enabled("");
    }

    @Override
    public void interceptDynamicTest(
            Invocation<Void> test, DynamicTestInvocationContext unused, ExtensionContext context) throws Throwable {
        if (declined.contains(context.getUniqueId())) {
            test.skip();
        } else {
            test.proceed();
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (paths.containsKey(test.getUniqueId())) {
            say("begin", ",\"id\":" + quoted(test.getUniqueId()));
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        end(test, "skipped", "{\"message\":" + quoted(Objects.toString(reason, "")) + "}");
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        String outcome = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL ? "passed"
            : result.getStatus() == TestExecutionResult.Status.ABORTED ? "aborted" : "failed";
        end(test, outcome, result.getThrowable().map(LabgraderRunner::described).orElse("{}"));
    }

    private void end(TestIdentifier test, String outcome, String failure) {
        String id = test.getUniqueId();
        String facts = about(id, pathOf(test.getSource().orElse(null)), test.getDisplayName());
        facts += ",\"outcome\":" + quoted(outcome) + ",\"failure\":" + failure;
        if (paths.containsKey(id)) {
            say("end", facts);
        } else if (!declined.contains(id) && !outcome.equals("passed")) {
            say("trouble", facts);
        }
    }
}
