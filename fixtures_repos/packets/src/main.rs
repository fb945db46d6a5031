mod frame;
mod routes;
mod session;

fn main() {
    match std::env::args().nth(1).unwrap().as_str() {
        "body" => println!("{:?}", frame::body(&[0, 2, 7, 7])),
        "peer" => {
            let mut session = session::Session::connect("peer-1");
            println!("{}", session.describe());
            println!("{}", session.send());
        }
        _ => println!("{}", routes::status("/health")),
    }
}
