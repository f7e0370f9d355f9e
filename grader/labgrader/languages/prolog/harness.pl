% Loads a submission and answers goals. A request is a term; a reply is one line of JSON.
%
% The pipes to the grader are moved to private descriptors before any of the student's code is
% read: standard input is then empty, and standard output and error go to a file. Goals run in a
% fork of the loaded program, so a fresh run costs no new load, and a crash ends only the fork.

:- module(labgrader, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).
:- use_module(library(unix), [dup/2, fork/1, kill/2, pipe/2, wait/2]).
:- use_module(paths).
:- use_module(replies).

:- dynamic channel/3, loading/1, remark/4, measuring/0, entered/1, home/1.
:- multifile user:term_expansion/2, user:goal_expansion/2, user:message_hook/3.
:- multifile prolog_cover:report_hook/2, prolog_coverage:report_hook/2.

main :-
    set_prolog_gc_thread(false),
    take_over_streams,
    leash(-all),
    visible(-all),
    request(load(Prelude, Strings, Files, Limit, Coverage)),
    forall(member(File, Prelude), load_files(user:File, [])),
    ( Strings == default -> true ; set_prolog_flag(user:double_quotes, Strings) ),
    ( Coverage == true -> load_coverage ; true ),
    load(Files, Limit),
    repeat,
    fork(Child),
    (   Child == child
    ->  serve
    ;   wait(Child, Status),
        reply(json([died-term(Status)])),
        fail
    ).

% The library got its new name in SWI-Prolog 9.2.
load_coverage :-
    (   exists_source(library(prolog_coverage))
    ->  use_module(library(prolog_coverage), [])
    ;   use_module(library(test_cover), [])
    ),
    assertz(measuring).

measured(Goal) :-
    (   current_predicate(prolog_coverage:coverage/2)
    ->  prolog_coverage:coverage(labgrader:Goal, [])
    ;   prolog_cover:show_coverage(labgrader:Goal)
    ).

take_over_streams :-
    pipe(In, Out),
    dup(0, In),
    dup(1, Out),
    forall(member(S, [In, Out]), (set_stream(S, close_on_exec(true)), set_stream(S, encoding(utf8)))),
    getenv('TMPDIR', Folder),
    atom_concat(Folder, '/printed', Printed),
    open('/dev/null', read, Nothing),
    open(Printed, append, Sink),
    dup(Nothing, 0),
    dup(Sink, 1),
    dup(Sink, 2),
    set_stream(user_output, encoding(utf8)),
    set_stream(user_error, encoding(utf8)),
    prompt(_, ''),
    assertz(channel(In, Out, Printed)).

request(Request) :-
    channel(In, _, Printed),
    read_term(In, Request, [module(labgrader)]),
    open(Printed, write, Emptied),
    close(Emptied).

reply(Reply) :-
    channel(_, Out, _),
    printed(_),
    write_reply(Out, Reply).

printed(Bytes) :-
    channel(_, _, File),
    catch(flush_output(user_output), error(_, _), true),
    size_file(File, Bytes).

% --- Loading

load(Files, Limit) :-
    current_prolog_flag(user:double_quotes, Before),
    assertz(loading(Limit)),
    forall(member(File, Files), catch(load_files(user:File, []), Error, aborted_load(File, Error))),
    retractall(loading(_)),
    Files = [Main|_],
    ( source_file_property(Main, module(Home)) -> true ; Home = user ),
    assertz(home(Home)),
    resolve_libraries(Home),
    current_prolog_flag(Home:double_quotes, After),
    findall([Kind, Text, File, Line], remark(Kind, Text, File, Line), Remarks),
    findall(Place, (measuring, own_clause(Place)), Clauses),
    reply(json([remarks-Remarks, strings-[Before, After], clauses-Clauses])).

aborted_load(File, Error) :-
    describe(Error, Text),
    assertz(remark(syntax, Text, File, 0)).

% Otherwise the first call of a library predicate would count the inferences of loading it.
resolve_libraries(Module) :-
    findall(Head, '$c_current_predicate'(_, Module:Head), Heads),
    forall(member(Head, Heads), ignore(catch(predicate_property(Module:Head, defined), _, true))).

own_file(File) :-
    sub_atom(File, _, _, _, '/app/src/'), !.

own_clause([File, Line]) :-
    source_file(Module:Head, File),
    own_file(File),
    Module \== system,  % it keeps a record there of each directive that loads a file
    nth_clause(Module:Head, _, Clause),
    clause_place(Clause, [File, Line]).

in_own_source(File, Line) :-
    source_location(File, Line),
    own_file(File).

:- meta_predicate directive(0, +, +).

directive(Goal, File, Line) :-
    loading(Limit),
    !,
    bounded(Goal, Limit, Ending),
    (   Ending = ending(Kind, Text, _), Kind \== done
    ->  assertz(remark(Kind, Text, File, Line))
    ;   true
    ).
directive(Goal, _, _) :-
    call(Goal).

% These are read by the compiler itself, or load further files, whose directives are bounded.
declaration(Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [module, include, table, dynamic, discontiguous, multifile, meta_predicate,
                     initialization, use_module, ensure_loaded, consult, '[|]', set_prolog_flag,
                     op, begin_tests, end_tests, chr_constraint, block, expects_dialect]).

guarded(initialization(Goal), File, Line, initialization(labgrader:directive(M:Goal, File, Line))) :-
    !,
    prolog_load_context(module, M).
guarded(Goal, File, Line, labgrader:directive(M:Goal, File, Line)) :-
    callable(Goal),
    \+ declaration(Goal),
    prolog_load_context(module, M).

user:term_expansion(Term, (:- Guarded)) :-
    nonvar(Term),
    ( Term = (:- Goal) ; Term = (?- Goal) ),
    nonvar(Goal),
    in_own_source(File, Line),
    guarded(Goal, File, Line, Guarded).

% A module would otherwise start with SWI-Prolog's own kind of text.
user:term_expansion(Term, [Term, (:- set_prolog_flag(double_quotes, Strings))]) :-
    subsumes_term((:- module(_, _)), Term),
    in_own_source(_, _),
    current_prolog_flag(user:double_quotes, Strings).

user:goal_expansion(Goal, labgrader:halted(File, Line)) :-
    ( Goal == halt ; Goal == abort ; subsumes_term(halt(_), Goal) ),
    in_own_source(File, Line).

user:message_hook(Message, Level, _) :-
    loading(_),
    memberchk(Level, [error, warning]),
    (   Message = error(syntax_error(_), file(File, Line, _, _)), Line > 0
    ->  true
    ;   source_location(File, Line)
    ->  true
    ;   File = '', Line = 0
    ),
    ( malformed(Message) -> Kind = syntax ; Kind = warning ),
    describe(Message, Text),
    assertz(remark(Kind, Text, File, Line)).

% A full stop in place of a comma leaves a clause that would define `,` itself.
malformed(error(syntax_error(_), _)).
malformed(error(permission_error(_, _, Predicate), _)) :-
    strip_module(Predicate, _, Name/_),
    memberchk(Name, [',', ;, ->, !, is, =]).
malformed(error(type_error(callable, _), _)).
malformed(cannot_redefine_comma).

% --- Running a goal within limits

:- meta_predicate bounded(0, +, -).

% Halting and the limit are looked up afterwards, since the goal may catch any exception.
bounded(Goal, Limit, ending(Kind, Text, Place)) :-
    nb_setval(labgrader_halted, []),
    nb_setval(labgrader_thrown, []),
    statistics(inferences, Start),
    (   catch(call_with_inference_limit(Goal, Limit, Result), Error, Result = threw(Error))
    ->  true
    ;   Result = failed
    ),
    statistics(inferences, End),
    nb_getval(labgrader_halted, Halted),
    nb_getval(labgrader_thrown, Thrown),
    (   Halted \== []
    ->  Kind = halt, Text = "", Place = Halted
    ;   ( Result == inference_limit_exceeded ; End - Start > Limit )
    ->  Kind = limit, Text = "", Place = Thrown
    ;   Result = threw(Error)
    ->  thrown(Error, Thrown, Kind, Text, Place)
    ;   Result == failed
    ->  Kind = failed, Text = "the goal failed", Place = []
    ;   Kind = done, Text = "", Place = []
    ).

thrown(error(existence_error(procedure, Missing), _), Place, missing, Text, Place) :-
    strip_module(Missing, _, Name/Arity),
    !,
    format(string(Text), "~w/~w", [Name, Arity]).
thrown(error(resource_error(_), Stack), _, stack, "", Place) :-
    !,
    (   is_dict(Stack),
        get_dict(_, Stack, Frames),
        is_list(Frames),
        member(frame(_, Module:Goal, _), Frames),
        functor(Goal, Name, Arity),
        functor(Head, Name, Arity),
        predicate_place(Module:Head, Place)
    ->  true
    ;   Place = []
    ).
thrown(Error, Place, error, Text, Place) :-
    describe(Error, Text).

halted(File, Line) :-
    nb_setval(labgrader_halted, [File, Line]),
    throw(halted).

note_place(Frame) :-
    frame_place(Frame, 50, Place),
    nb_setval(labgrader_thrown, Place),
    fail.

% The hook has moved between versions of SWI-Prolog.
:- multifile user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.
:- dynamic user:prolog_exception_hook/4, prolog:prolog_exception_hook/5.
user:prolog_exception_hook(_, _, Frame, _) :- note_place(Frame).
prolog:prolog_exception_hook(_, _, Frame, _, _) :- note_place(Frame).

frame_place(Frame, _, Place) :-
    (   prolog_frame_attribute(Frame, clause, Clause)
    ->  clause_place(Clause, Place)
    ;   prolog_frame_attribute(Frame, predicate_indicator, Predicate),
        strip_module(user:Predicate, Module, Name/Arity),
        functor(Head, Name, Arity),
        predicate_place(Module:Head, Place)
    ),
    !.
frame_place(Frame, Depth, Place) :-
    succ(Further, Depth),
    prolog_frame_attribute(Frame, parent, Parent),
    frame_place(Parent, Further, Place).

predicate_place(Head, Place) :-
    current_predicate(_, Head),
    \+ predicate_property(Head, foreign),
    clause(Head, Body, Clause),
    Body \== true,
    clause_place(Clause, Place).

clause_place(Clause, [File, Line]) :-
    clause_property(Clause, file(File)),
    own_file(File),
    clause_property(Clause, line_count(Line)).

% --- Answering

serve :-
    repeat,
    request(Request),
    (   Request = ask(Text, Most, Limit)
    ->  once(ask(Text, Most, Limit)),
        fail
    ;   current_prolog_flag(pid, Self),
        kill(Self, 9)
    ).

ask(Text, Most, Limit) :-
    home(Home),
    catch(term_string(Goal, Text, [variable_names(Names), module(Home)]), Error, true),
    (   nonvar(Error)
    ->  describe(Error, Said),
        reply(json([unreadable-Said]))
    ;   findall(Name, (member(Name=_, Names), \+ sub_atom(Name, 0, _, _, '_')), Shown),
        Collecting = bounded(collect(Home:Goal, Shown, Names, Most), Limit, Ending),
        statistics(inferences, Start),
        ( measuring -> measured(Collecting) ; call(Collecting) ),
        statistics(inferences, End),
        findall(Answer, answer(Start, Answer), Answers),
        findall(Place, retract(entered(Place)), Entered),
        Ending = ending(Kind, Said, Place),
        Used is End - Start,
        current_prolog_flag(Home:double_quotes, Strings),
        reply(json([answers-Answers, ending-Kind, text-Said, place-Place, inferences-Used,
                    entered-Entered, strings-Strings]))
    ).

collect(Goal, Shown, Names, Most) :-
    findall(Name=_, member(Name, Shown), Bindings),
    share(Bindings, Names),
    Count = count(0),
    call(Goal),
    statistics(inferences, Used),
    printed(Bytes),
    recordz(labgrader, answer(Bindings, Used, Bytes)),
    arg(1, Count, Before),
    succ(Before, Now),
    nb_setarg(1, Count, Now),
    Now >= Most.

share([], _).
share([Binding|Bindings], Names) :-
    memberchk(Binding, Names),
    share(Bindings, Names).

answer(Start, json([bindings-Bindings, inferences-Used, printed-Bytes])) :-
    recorded(labgrader, answer(Bound, At, Bytes), Record),
    erase(Record),
    Used is At - Start,
    bindings(Bound, Bindings).

prolog_cover:report_hook(Succeeded, Failed) :- note_entered(Succeeded, Failed).
prolog_coverage:report_hook(Succeeded, Failed) :- note_entered(Succeeded, Failed).

note_entered(Succeeded, Failed) :-
    forall(( member(Clauses, [Succeeded, Failed]),
             member(Clause, Clauses),
             clause_place(Clause, Place)
           ),
           assertz(entered(Place))).
