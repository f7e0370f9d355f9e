% Students load files by the paths of their own machines. A file that is loaded by the name of
% one of the task's files is that file; one that is not where its path says is sought by name.

:- module(labgrader_paths, []).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).

:- dynamic folder/2.
:- working_directory(Run, Run), assertz(folder(task, Run)).
:- prolog_load_context(directory, App), atom_concat(App, '/src/', Own), assertz(folder(own, Own)).

:- multifile user:prolog_load_file/2, user:term_expansion/2.

user:prolog_load_file(Module:Asked, Options) :-
    moved(Asked, File),
    load_files(Module:File, Options).

user:term_expansion((:- include(Asked)), (:- include(File))) :-
    moved(Asked, File).

% A bare `[helpers].`, as one types it at the prompt, is meant to load that file.
user:term_expansion(List, (:- List)) :-
    is_list(List),
    List = [Name|_],
    atom(Name).

moved(Asked, File) :-
    path_text(Asked, Path),
    atomic_list_concat(Parts, \, Path),
    atomic_list_concat(Parts, /, Slashed),
    file_base_name(Slashed, Base),
    (   folder(task, Run), source_in(Run, Base, File)
    ->  true
    ;   \+ absolute_file_name(Path, _, [file_type(prolog), access(read), file_errors(fail)]),
        folder(own, Own),
        source_below(Own, Base, File)
    ->  true
    ),
    File \== Path.

path_text(Path, Path) :- atom(Path), !.
path_text(Text, Path) :- ( string(Text) ; is_list(Text) ), !,
    catch(atom_string(Path, Text), error(_, _), fail).
path_text(_/Last, Path) :- atom(Last), atom_concat('/elsewhere/', Last, Path).

source_in(Folder, Base, File) :-
    ( Ending = '.pl' ; Ending = '' ; Ending = '.pro' ),
    atomic_list_concat([Folder, Base, Ending], File),
    exists_file(File).

source_below(Folder, Base, File) :-
    source_in(Folder, Base, File).
source_below(Folder, Base, File) :-
    directory_files(Folder, Entries),
    sort(Entries, Sorted),
    member(Entry, Sorted),
    \+ sub_atom(Entry, 0, _, _, '.'),
    atomic_list_concat([Folder, Entry, /], Inner),
    exists_directory(Inner),
    source_below(Inner, Base, File).
