//! The names that standard libraries give to their wrappers, collections and operations on them.

use context_core::internal::Language;

/// Whether a name is among the words of a list.
pub fn among(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

/// A type that says nothing of its values.
pub fn is_top_type(name: &str) -> bool {
    among(
        "any Any unknown object Object mixed dynamic var auto void self callable",
        name,
    )
}

/// A generic type that is read as its first argument. Facts leave out `await`, `?` and `*`, so
/// nothing shows where such a value is opened.
pub fn is_wrapper(family: Language, name: &str) -> bool {
    let wrappers = match family {
        Language::TypeScript => {
            "Promise PromiseLike Awaited Readonly Partial Required NonNullable Pick Omit Exclude \
             InstanceType Type Ref ShallowRef ComputedRef WritableComputedRef MaybeRef Reactive \
             UnwrapRef DeepReadonly Mocked MockedObject MockProxy DeepMockProxy RefObject \
             MutableRefObject PropsWithChildren"
        }
        Language::Python => "Optional Awaitable type Type Annotated ClassVar Final ContextManager",
        Language::Php => "class-string",
        Language::Rust => {
            "Option Result Box Rc Arc Weak Cow Pin Cell RefCell Ref RefMut Mutex MutexGuard RwLock \
             RwLockReadGuard RwLockWriteGuard OnceCell OnceLock LazyLock Lazy NonNull State \
             Extension Data"
        }
        Language::Java => "Optional Class KClass Lazy Provider CompletableFuture AtomicReference",
        Language::CSharp => "Task ValueTask Nullable Lazy IOptions IOptionsSnapshot ActionResult",
        Language::C => "unique_ptr shared_ptr weak_ptr optional reference_wrapper atomic",
        _ => "",
    };
    among(wrappers, name)
}

/// A field that opens a wrapper.
pub fn opens_wrapper(family: Language, name: &str) -> bool {
    match family {
        Language::TypeScript => among("value current prototype", name),
        Language::CSharp => among("Value Result", name),
        Language::Python => name == "__class__",
        Language::Java => among("class java", name),
        _ => false,
    }
}

/// A method that returns its receiver, a copy of it or the content of a wrapper.
pub fn returns_receiver(family: Language, name: &str) -> bool {
    let methods = match family {
        Language::Rust => {
            "unwrap expect unwrap_or unwrap_or_else unwrap_or_default clone cloned copied as_ref \
             as_mut as_deref as_deref_mut borrow borrow_mut lock read write ok ok_or ok_or_else \
             map_err context with_context or or_else filter take to_owned upgrade get_mut \
             into_inner deref get_or_init get_or_insert_with get"
        }
        Language::Java => "get orElse orElseThrow orElseGet join also apply takeIf filter copy",
        Language::CSharp => "ConfigureAwait GetAwaiter GetResult",
        Language::C => "get value lock load",
        Language::TypeScript => "catch finally bind",
        Language::Ruby => "dup clone tap freeze presence reload",
        Language::Php => "fresh refresh load loadMissing replicate",
        Language::Python => "copy __enter__",
        _ => "",
    };
    among(methods, name)
}

/// A function that returns its first argument, perhaps wrapped.
pub fn returns_argument(family: Language, name: &str) -> bool {
    let functions = match family {
        Language::TypeScript => {
            "reactive shallowReactive ref shallowRef readonly markRaw toRaw unref toRefs freeze \
             seal assign resolve useRef useCallback memo forwardRef structuredClone mocked \
             debounce throttle storeToRefs createContext useContext"
        }
        Language::Python => "copy deepcopy proxy closing type",
        Language::Rust => "Some Ok",
        Language::Java => "requireNonNull requireNotNull checkNotNull ofNullable spy",
        Language::Php => "tap optional",
        Language::C => "move forward",
        Language::Go => "append",
        _ => "",
    };
    among(functions, name)
}

/// A function that makes a collection of the elements of its first argument.
pub fn collects_argument(name: &str) -> bool {
    among(
        "list tuple set frozenset sorted reversed iter collect from array_values array_filter",
        name,
    )
}

/// A function that returns what its callback does, at once or when it is read.
pub fn returns_callback_result(name: &str) -> bool {
    among("computed useMemo lazy then let run", name)
}

pub fn is_map(name: &str) -> bool {
    let endings = [
        "Map",
        "map",
        "Dict",
        "dict",
        "Dictionary",
        "Mapping",
        "Record",
    ];
    endings.iter().any(|ending| name.ends_with(ending))
}

pub fn is_function_type(name: &str) -> bool {
    among(
        "Action Func Predicate Consumer BiConsumer Function BiFunction",
        name,
    )
}

/// A method of a collection that returns one element.
pub fn returns_element(name: &str) -> bool {
    among(
        "get first last find findLast pop shift at next peek poll remove front back top getFirst \
         getLast findFirst findAny firstOrNull lastOrNull single singleOrNull firstOrFail \
         firstWhere sole random sample detect fetch setdefault popleft get_mut first_mut last_mut \
         nth pop_front pop_back min_by_key max_by_key getOrDefault computeIfAbsent getValue First \
         FirstOrDefault Single SingleOrDefault Last LastOrDefault Find ElementAt FirstAsync \
         FirstOrDefaultAsync SingleAsync SingleOrDefaultAsync FindAsync Dequeue Pop Peek",
        name,
    )
}

/// A method of a collection that returns some or all of its elements.
pub fn returns_elements(name: &str) -> bool {
    among(
        "filter slice sort sorted toSorted reverse reversed concat copy clone iter iter_mut \
         into_iter drain rev skip take cloned copied collect peekable chain by_ref to_vec as_slice \
         skip_while take_while stream parallelStream iterator distinct limit toList toSet toArray \
         asSequence sortedBy filterNot all reject select where unique uniq sortBy sort_by to_a \
         compact Where OrderBy OrderByDescending ThenBy Skip Take Distinct Include ThenInclude \
         AsNoTracking AsQueryable AsEnumerable AsReadOnly ToList ToArray ToListAsync ToArrayAsync",
        name,
    )
}

/// A method of a collection that calls its callback with each element.
pub fn passes_elements(name: &str) -> bool {
    among(
        "map flatMap forEach filter find findLast findIndex some every sort toSorted each \
         each_with_index each_with_object find_each flat_map filter_map select reject detect \
         any? all? none? sum count group_by sort_by index_by for_each any all position find_map \
         and_then is_some_and is_none_or is_ok_and map_or map_or_else inspect retain sort_by_key \
         min_by_key max_by_key take_while skip_while anyMatch allMatch noneMatch peek ifPresent \
         removeIf mapToInt mapNotNull filterNot first firstOrNull none sumOf sortedBy groupBy \
         associateBy onEach contains sortBy Select SelectMany Where Any All First FirstOrDefault \
         Single SingleOrDefault OrderBy OrderByDescending ThenBy GroupBy Sum Count Max Min ForEach \
         Include ToDictionary FirstOrDefaultAsync SingleOrDefaultAsync SingleAsync AnyAsync",
        name,
    )
}
