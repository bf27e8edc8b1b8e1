//! C#.
use context_test_utils::check;

#[test]
fn global_usings_and_partial_classes_span_files() {
    check(
        "Basket.Clear",
        r#"
//- Shop/Shop.csproj
<Project />
//- Shop/GlobalUsings.cs
global using Shop.Model;
//- Shop/Model/Basket.cs
namespace Shop.Model;
public partial class Basket : IBasket {
    void Reset() { Clear(); } <- resolved
}
public interface IBasket { void Clear(); }
//- Shop/Model/Basket.Clear.cs
namespace Shop.Model;
public partial class Basket { public void Clear() {} }
//- Shop/Api/Page.cs
namespace Shop.Api;
public class Page(Basket basket, IBasket any, List<int> numbers) {
    async Task<Basket> Load() => basket;
    async void Show() {
        basket.Clear(); <- resolved
        (await Load()).Clear(); <- resolved
        any.Clear(); <- inferred
        numbers.Clear();
        services.GetRequiredService<Basket>().Clear(); <- inferred
    }
}
"#,
    );
}

#[test]
fn an_extension_method_fits_its_receiver() {
    check(
        "Users.GetId",
        r#"
//- Users.cs
namespace Shop;
public static class Users {
    public static string GetId(this ClaimsPrincipal user) => "";
}
//- Page.cs
namespace Shop.Api;
class Order { public string GetId() => ""; }
class Page {
    void Show(ClaimsPrincipal user, Order order) {
        user.GetId(); <- resolved
        Users.GetId(user); <- resolved
        order.GetId();
    }
}
"#,
    );
}
