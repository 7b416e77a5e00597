# What the lifter asks of Tcl, and the watch that it keeps on what its condition rests on.

namespace eval ::redouble {
    variable watches {} writer write_deal has_hidden_code 0
    variable our_tricks [info body ::deal::tricks]

    # For each command its return code, and its result.
    proc results_of {commands} {
        set results {}
        foreach command $commands {lappend results [catch {uplevel #0 $command} result] $result}
        return $results
    }

    proc plain_number {text} {expr {$text + 0}}

    proc unescaped {sequence} {subst $sequence}

    proc check_cards {cards} {hand {AKQJT98765432 - - -} has {*}$cards}

    proc accepts {result} {expr {[string is entier -strict $result] && wide($result) > 0}}

    proc command_named {name home} {
        if {[namespace exists $home]} {namespace eval $home [list ::namespace which $name]}
    }

    # Its namespace, parameters and body, or nothing if it is no procedure.
    proc procedure_named {command} {
        set command [namespace origin $command]
        if {[catch {info body $command} body]} return
        set parameters [lmap name [info args $command] {
            if {[info default $command $name default]} {list $name $default} else {list $name}
        }]
        list [namespace qualifiers $command] $parameters $body
    }

    # Whether `upvar` has made it a name for another variable. No other can be linked to itself.
    proc is_link {name} {expr {![catch {uplevel #0 [list upvar #0 $name $name]}]}}

    proc texts_in {name} {
        if {[array exists $name]} {return [dict values [array get $name]]}
        if {[info exists $name]} {list [set $name]}
    }

    proc is_our_tricks {command} {
        expr {$command eq "::deal::tricks" && [lindex [procedure_named $command] 2] eq $::redouble::our_tricks}
    }

    proc python_function {command} {
        set target [interp alias {} [string trimleft $command :]]
        if {$target eq ""} {set target [interp alias {} $command]}
        if {[lindex $target 0] eq "::redouble::python"} {lindex $target 1}
    }

    # All that runs besides `main`, unless the script is dealing for itself.
    proc other_scripts {} {
        if {$::redouble::is_dealing_all} {list $::redouble::writer flush_deal $::redouble::finale}
    }

    proc can_be_hidden {lookups} {
        foreach lookup $lookups {
            lassign $lookup name home
            set nearest [string trimright $home :]::$name
            if {![string match ::* $name] && [command_named $name $home] ne $nearest} {return 1}
        }
        return 0
    }

    # Each lookup is a command's name, and the namespace in which it was used.
    proc watch {variables lookups} {
        unwatch
        variable watches
        foreach name $variables {
            lappend watches [list variable $name {write unset} [list ::redouble::variable_changed $name [value_of $name]]]
        }
        foreach lookup $lookups {
            if {[set command [command_named {*}$lookup]] eq ""} continue
            foreach name [lsort -unique [list $command [namespace origin $command]]] {
                lappend watches [list command $name {rename delete} [list ::redouble::changed $name]]
            }
        }
        foreach watch $watches {catch {trace add {*}$watch}}
    }

    proc unwatch {} {
        variable watches
        lassign [list $watches {}] ended watches
        foreach watch $ended {catch {trace remove {*}$watch}}
    }

    proc value_of {name} {
        if {[array exists $name]} {return [list array [array get $name]]}
        if {[info exists $name]} {list scalar [set $name]}
    }

    proc variable_changed {name before - - how} {
        if {$how eq "unset" || [value_of $name] ne $before} {changed $name}
    }

    proc changed {name args} {
        unwatch
        lifting_is_stale $name
    }

    # From now on a command may run code that the script's text does not show at that place.
    proc hide_code {args} {
        variable has_hidden_code 1
        variable watches
        if {[llength $watches]} {changed commands}
    }

    proc hide_code_if {pattern command args} {
        if {[regexp $pattern [lrange $command 1 end]] && ![string match *::redouble::* $command]} hide_code
    }

    apply {{} {
        foreach name {
            ::tcl::string::* ::tcl::dict::* ::tcl::array::* ::tcl::info::exists ::tcl::clock::*seconds
            ::tcl::clock::clicks ::tcl::file::exists
        } {
            foreach part [info commands $name] {trace add command $part {rename delete} ::redouble::hide_code}
        }
        foreach {name pattern} {
            ::trace {^(a|va)}  ::interp {^(hide|exp)}  ::tcl::namespace::ensemble {^co\S* \S+ \S+ \S}
            ::tcl::chan::create {}  ::tcl::chan::push {}  ::load {}
        } {
            trace add execution $name enter [list ::redouble::hide_code_if $pattern]
        }
    }}
}
