% Loaded before a program that is run on a terminal, so that the transcript holds only its own text.

:- module(labgrader_terminal, []).
:- set_module(base(system)).
:- use_module(paths).
:- use_module(replies).
:- prompt(_, '').
:- set_prolog_gc_thread(false).

:- multifile user:message_hook/3.

% What the compiler says while loading is shown with the check that loads the file.
user:message_hook(_, warning, _) :-
    source_location(_, _).
user:message_hook(Message, error, _) :-
    uncaught(Message, Goal, Error),
    said(Error, Text),
    flush_output(user_output),
    format(user_error, "~NERROR: ~w~n", [Text]),
    ( is_main(Goal) -> crash ; true ).

uncaught(init_goal(goal_raised(Error), Goal, _), Goal, Error).
uncaught(initialization_error(Goal, Error, _), Goal, Error).
uncaught(init_goal_failed(Error, Goal), Goal, Error) :- Error \== failed.

is_main(Goal) :-
    term_to_atom(Goal, Text),
    sub_atom(Text, _, _, _, main).

% Without a main/0 of its own, a program gets the library's, which calls main/1.
said(error(existence_error(procedure, Missing), _), "main/0 is not defined") :-
    strip_module(Missing, _, main/1),
    !.
said(Error, Text) :-
    describe(Error, Said),
    normalize_space(string(Text), Said).

% An exit status would not tell an uncaught error from the program's own halt(1).
crash :-
    on_signal(usr2, _, default),
    use_module(library(unix), []),
    current_prolog_flag(pid, Self),
    unix:kill(Self, 'SIGUSR2'),
    sleep(1).
