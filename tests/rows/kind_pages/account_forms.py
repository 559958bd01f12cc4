"""Pages that are only a form to register or to reset a password, and real pages that have one."""

from rows.kind_pages.layouts import PROSE, bare, plain, themed

ADDRESS = "<form><label>Address <input type=email></label><button>Send</button></form>"
TWICE = "<p>Name <input><p>Key <input type=password><p>Again <input type=password>"
COUNTRIES = "<select>" + "".join(f"<option>Country number {number}" for number in range(200)) + "</select>"
INSTRUCTION = "<p>Enter your name or your address. You will get a message that tells you how to choose a new one.</p>"

ACCOUNT_FORMS = [
    bare("Lost Password ‹ Quay", f"<h1><a href=/>Quay</a></h1>{INSTRUCTION}{ADDRESS}<a href=/in>Log in</a>"),
    themed("Creek Gazette", f"<h1>Forgot your password?</h1>{INSTRUCTION}{ADDRESS}"),
    plain("Passwort vergessen | Kai", f"<form><input name=q></form><h2>Ihr Konto</h2>{INSTRUCTION}{ADDRESS}"),
    plain("找回密码 - 码头", "<form>手机号 <input type=tel><button>下一步</button></form>"),
    plain("Nenosiri", "<h1>Umesahau?</h1><form id=lostpasswordform>Barua pepe <input></form>"),
    plain("Quay", "<h1>Choose a new password</h1><form><input type=password><input type=password></form>"),
    bare("Sign up", "<h1>Join us</h1><form><input type=password></form><p>Already a member? <a href=/in>Log in</a>"),
    themed("Sign up | Creek Gazette", f"<h1>Welcome</h1>{ADDRESS}"),
    plain("Liity", f"<h1>Liity</h1><form>{TWICE}</form>"),
    plain("Quay", f"<h1>Register as new user</h1>{INSTRUCTION}<form><p>Name <input><p>Address <input></form>"),
    themed("Create an Account", f"<h1>Create an Account</h1><form><h2>You</h2>{TWICE}{COUNTRIES}{PROSE * 2}</form>"),
    plain("Registrierung im Forum", f"<h1>Forum</h1><form>{TWICE}<p>Über mich <textarea></textarea></form>"),
    plain("My account", f"<h1>My account</h1><h2>Log in</h2><form>{TWICE}</form><h2>Join</h2><form>{TWICE}</form>"),
]

BESIDE_AN_ACCOUNT_FORM = [
    themed("Reset your password", f"<h1>Reset your password</h1>{PROSE * 3}{ADDRESS}"),
    themed("Reset your password", f"<h1>Reset your password</h1>{ADDRESS}{PROSE * 3}"),
    plain("How to reset your password", f"<h1>How to reset your password</h1>{INSTRUCTION}{ADDRESS}"),
    plain("Password reset", f"<h1>Password reset</h1>{INSTRUCTION}<form><input name=q></form>"),
    plain("Password reset", f"<h1>Password reset</h1>{INSTRUCTION}<h3>Our newsletter</h3>{ADDRESS}"),
    plain("Password reset", f"<h1>Password reset</h1>{INSTRUCTION}<footer>{ADDRESS}</footer>"),
    plain("Register for the regatta", f"<h1>Register for the regatta</h1><p>Sunday at ten.</p>{ADDRESS}"),
    themed("Registration", f"<h1>Registration</h1>{PROSE * 3}<form>{TWICE}</form>"),
    plain("Regatta", f"<h1>Regatta</h1><p>Sunday at ten.</p><h3>Become a member</h3><form>{TWICE}</form>"),
    plain("Regatta", f"<h1>Regatta</h1><p>Sunday at ten.</p><aside><form>{TWICE}</form></aside>"),
    plain("Regatta", "<h1>Regatta</h1><p>Sunday at ten.</p><form hidden id=reset-password><input></form>"),
    bare("The mill", f"<form><h1>The mill</h1>{PROSE * 2}{TWICE}</form>"),
]
